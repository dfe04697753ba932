<mujoco model="maze">
  <compiler angle="radian"/>
  <default>
    <default class="wall"><geom type="box" rgba="1 1 1 1"/></default>
  </default>
  <worldbody>
    <light pos="{{ numbers(width / 2, height / 2) }} {{ "%g" % ([width, height] | max) }}" directional="true"/>
    <geom name="floor" type="plane" pos="{{ numbers(width / 2, height / 2, 0) }}" size="{{ numbers(width / 2 + 0.1, height / 2 + 0.1, 0.1) }}" rgba="0.1 0.1 0.1 1"/>
    {% set mark = numbers(cell / 5, 0.0005) %}
    <site name="start" type="cylinder" size="{{ mark }}" pos="{{ centre(*maze.start) }}" euler="{{ numbers(0, 0, yaw) }}" rgba="0.2 0.4 0.9 1"/>
    {% for x, y in maze.goals %}
    <site name="goal_{{ x }}_{{ y }}" type="cylinder" size="{{ mark }}" pos="{{ centre(x, y) }}" rgba="0.2 0.7 0.3 1"/>
    {% endfor %}
    {% for middle, (x, y, z) in walls %}
    <geom name="wall_{{ loop.index0 }}" class="wall" pos="{{ numbers(*middle) }}" size="{{ numbers(x / 2, y / 2, z / 2) }}"/>
    {% endfor %}
  </worldbody>
</mujoco>
