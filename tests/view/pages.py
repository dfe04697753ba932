"""Reading a page as its user would."""

from tremaux.view.page import replay_page
from tremaux.view.style import palette
from tremaux.view.timeline import Timeline

LIGHT, DARK = palette(False), palette(True)
REPLAY, EDITOR = "player.panels[0].camera", "editor.camera"


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def figure(page, label):
    return page.locator(f".figures div:has(dt:text-is('{label}')) dd")


def colour_at(page, x, y, camera=REPLAY):
    """The canvas's pixel at a point given in cells."""
    settle(page)
    script = f"""([x, y]) => {{
        const camera = {camera}, context = camera.canvas.getContext("2d");
        return [...context.getImageData(camera.px(x), camera.py(y), 1, 1).data];
    }}"""
    return "#" + bytes(page.evaluate(script, [x, y])[:3]).hex()


def screen_point(page, x, y, camera=REPLAY):
    settle(page)
    script = f"""([x, y]) => {{
        const camera = {camera}, box = camera.canvas.getBoundingClientRect();
        return [box.x + camera.px(x) / devicePixelRatio, box.y + camera.py(y) / devicePixelRatio];
    }}"""
    return page.evaluate(script, [x, y])


def phone(width, height):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


def luminance(colour):
    shares = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    linear = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return sum(s * k for s, k in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


def write_html(log, path):
    path.write_text(replay_page([Timeline.of(log)]), "utf-8")
