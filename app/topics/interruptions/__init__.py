"""Why jobs stopped: the list of interruptions, and the story of one."""
