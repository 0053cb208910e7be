"""From a config and its files to a frozen `Plan`."""
