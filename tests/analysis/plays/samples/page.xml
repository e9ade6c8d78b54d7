<?xml version="1.0" encoding="utf-8"?>
<plays username="zoltanplays" userid="77" total="6" page="1">
  <play id="9001" date="2024-05-17" quantity="1" incomplete="0" nowinstats="0" location="Xiomara's">
    <item name="7 Wonders: Architects" objecttype="thing" objectid="346703"/>
    <players>
      <player username="zoltanplays" name="Zoli" startposition="" color="" score="41" win="1"/>
      <player username="" name="Quentin" startposition="" color="" score="33.5" win="0"/>
    </players>
  </play>
  <play id="9002" date="2024-07-20" quantity="3" incomplete="0" nowinstats="0">
    <item name="7 Wonders: Architects" objecttype="thing" objectid="346703"/>
    <comments>Quentin &amp; the cat</comments>
    <players>
      <player name="Zoli" startposition="2" color="Éphèse" score="27" win="0"/>
      <player name="Quentin" startposition="1" color="Rodi" score="50" win="1"/>
    </players>
  </play>
  <play id="9003" date="2024-07-21" incomplete="1" nowinstats="0">
    <item name="7 Wonders: Architects" objecttype="thing" objectid="346703"/>
    <players><player name="Zoli" score="7" win="1"/><player name="Quentin" score="4" win="0"/></players>
  </play>
  <play id="9004" date="2024-07-22" incomplete="0" nowinstats="1">
    <item name="7 Wonders: Architects" objecttype="thing" objectid="346703"/>
    <players><player name="Zoli" score="60" win="1"/><player name="Quentin" score="2" win="0"/></players>
  </play>
  <play id="9005" date="2024-07-23" incomplete="0" nowinstats="0">
    <item name="7 Wonders: Architects" objecttype="thing" objectid="346703"/>
  </play>
  <play id="9006" date="2024-07-23" incomplete="0" nowinstats="0">
    <item name="7 Wonders" objecttype="thing" objectid="68448"/>
    <players><player name="Zoli" color="Giza" score="55" win="1"/><player name="Quentin" score="48" win="0"/></players>
  </play>
</plays>
