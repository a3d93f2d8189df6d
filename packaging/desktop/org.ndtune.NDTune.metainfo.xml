<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.ndtune.NDTune</id>
  <name>NDTune</name>
  <summary>Tune OpenCL kernels and see why one size wins</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      NDTune finds the fastest local work size and compile-time parameters for an OpenCL kernel. It checks every
      candidate's output, survives crashes and hangs, and reports a gain only when fresh measurements confirm it.
    </p>
    <p>
      The workbench shows the search space as a heat map beside the timings, compares runs, and edits the tuning tables
      of Arm Compute Library and of your own programs.
    </p>
  </description>
  <launchable type="desktop-id">ndtune.desktop</launchable>
  <provides>
    <binary>ndtune-gui</binary>
    <mediatype>application/x-ndtune-journal</mediatype>
    <mediatype>application/x-ndtune-table</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
