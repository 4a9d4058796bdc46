<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.emberline.Emberline" path="/org/emberline/Emberline/">
    <key name="window-width" type="i">
      <default>1400</default>
    </key>
    <key name="window-height" type="i">
      <default>900</default>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
    </key>
    <key name="timeline-share" type="d">
      <range min="0.1" max="0.95"/>
      <default>0.62</default>
      <summary>The part of a tab’s height above the panel</summary>
    </key>
    <key name="flame-share" type="d">
      <range min="0.1" max="0.95"/>
      <default>0.38</default>
      <summary>The same for a profile that opens on its flame bars</summary>
    </key>
    <key name="compare-share" type="d">
      <range min="0.1" max="0.95"/>
      <default>0.5</default>
      <summary>The same for a comparison</summary>
    </key>
    <key name="pages-share" type="d">
      <range min="0.1" max="0.95"/>
      <default>0.74</default>
      <summary>The part of the panel’s width beside the details</summary>
    </key>
    <key name="panel-page" type="s">
      <default>"summary"</default>
    </key>
    <key name="flame-direction" type="u">
      <range min="0" max="1"/>
      <default>0</default>
      <summary>0 for top-down, 1 for bottom-up</summary>
    </key>
    <key name="frames-measure" type="u">
      <range min="0" max="1"/>
      <default>0</default>
      <summary>0 for frame time, 1 for FPS</summary>
    </key>
    <key name="compare-stacked" type="b">
      <default>false</default>
    </key>
    <key name="columns" type="a{sb}">
      <default>{}</default>
      <summary>Whether “table/column” is shown, where that differs from the default</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>URIs, the newest first</summary>
    </key>
  </schema>
</schemalist>
