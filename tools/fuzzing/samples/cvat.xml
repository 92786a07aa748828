<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <meta>
    <project>
      <tasks>
        <task>
          <id>1</id><name>First</name><size>10</size><mode>interpolation</mode><subset>all</subset>
          <start_frame>0</start_frame><stop_frame>9</stop_frame><source>a.mp4</source>
          <original_size><width>96</width><height>64</height></original_size>
        </task>
        <task>
          <id>2</id><name>b</name><size>4</size><subset>all</subset><flipped>False</flipped>
          <start_frame>2</start_frame><stop_frame>8</stop_frame><frame_filter>step=2</frame_filter>
        </task>
      </tasks>
    </project>
  </meta>
  <track id="0" label="person" task_id="1" group_id="1">
    <box frame="1" outside="0" xtl="20.5" ytl="8" xbr="50" ybr="60"><attribute name="action">wave</attribute></box>
    <box frame="2" outside="0" xtl="20" ytl="8" xbr="50" ybr="60" rotation="10"><attribute name="wave">true</attribute></box>
    <box frame="3" outside="1" xtl="20" ytl="8" xbr="50" ybr="60"/>
  </track>
  <track id="1" label="skeleton" task_id="1" group_id="1">
    <skeleton frame="1">
      <points label="nose" outside="0" points="35.00,14.00"/>
      <points label="l_wrist" outside="1" points="9.00,9.00"/>
    </skeleton>
  </track>
  <track id="2" label="cup" task_id="1">
    <polygon frame="1" outside="0" points="24,17;31,17;28,25"/>
    <ellipse frame="2" outside="0" cx="28" cy="21" rx="4" ry="3" rotation="30"/>
  </track>
  <track id="3" label="person" task_id="2">
    <mask frame="12" outside="0" left="4" top="4" width="20" height="24"><attribute name="action">drink</attribute></mask>
  </track>
</annotations>
