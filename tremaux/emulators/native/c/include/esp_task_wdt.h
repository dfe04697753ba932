#pragma once
#include <Arduino.h>

struct esp_task_wdt_config_t {
  uint32_t timeout_ms, idle_core_mask;
  bool trigger_panic;
};

inline uint32_t tremaux_task_wdt_ms = 5000;
inline esp_err_t esp_task_wdt_init(uint32_t seconds, bool) {
  return tremaux_task_wdt_ms = 1000 * seconds, ESP_OK;
}
inline esp_err_t esp_task_wdt_init(const esp_task_wdt_config_t *config) {
  return tremaux_task_wdt_ms = config->timeout_ms, ESP_OK;
}
#define esp_task_wdt_reconfigure esp_task_wdt_init
inline esp_err_t esp_task_wdt_add(TaskHandle_t) {
  return tremaux_watchdog(tremaux_task_wdt_ms), ESP_OK;
}
inline esp_err_t esp_task_wdt_reset() { return tremaux_feed_watchdog(), ESP_OK; }
inline esp_err_t esp_task_wdt_deinit() { return tremaux_watchdog(0), ESP_OK; }
inline esp_err_t esp_task_wdt_delete(TaskHandle_t) { return esp_task_wdt_deinit(); }
