"""Find which words changed their meaning, when and how."""
