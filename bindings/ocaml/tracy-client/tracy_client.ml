include Zonecast
