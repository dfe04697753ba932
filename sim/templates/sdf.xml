{% macro box(name, middle, size, colour) %}
{% set shape %}<pose>{{ numbers(*middle) }} 0 0 0</pose><geometry><box><size>{{ numbers(*size) }}</size></box></geometry>{% endset %}
        <collision name="{{ name }}">{{ shape }}</collision>
        <visual name="{{ name }}_visual">{{ shape }}<material><ambient>{{ colour }}</ambient><diffuse>{{ colour }}</diffuse></material></visual>
{%- endmacro %}
<?xml version="1.0"?>
<sdf version="1.7">
  <world name="maze_world">
    <light name="sun" type="directional"><direction>-0.3 0.2 -1</direction></light>
    <model name="maze">
      <static>true</static>
      <link name="walls">
{{ box("floor", (width / 2, height / 2, -0.005), (width + 0.2, height + 0.2, 0.01), "0.1 0.1 0.1 1") }}
{% for middle, size in walls %}
{{ box("wall_%d" % loop.index0, middle, size, "0.95 0.95 0.95 1") }}
{% endfor %}
      </link>
    </model>
    <frame name="start"><pose>{{ centre(*maze.start) }} {{ numbers(0, 0, yaw) }}</pose></frame>
    {% for x, y in maze.goals %}
    <frame name="goal_{{ x }}_{{ y }}"><pose>{{ centre(x, y) }} 0 0 0</pose></frame>
    {% endfor %}
  </world>
</sdf>
