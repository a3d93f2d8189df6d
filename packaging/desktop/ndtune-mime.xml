<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ndtune-journal">
    <comment>NDTune journal</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="80">
      <match type="string" offset="0:32" value="&quot;ndtune-journal&quot;"/>
    </magic>
    <glob pattern="*.jsonl" weight="10"/>
  </mime-type>
  <mime-type type="application/x-ndtune-table">
    <comment>NDTune tuning table</comment>
    <sub-class-of type="application/json"/>
    <magic priority="80">
      <match type="string" offset="0:32" value="&quot;ndtune-table&quot;"/>
    </magic>
    <glob pattern="*.ndtune.json"/>
  </mime-type>
</mime-info>
