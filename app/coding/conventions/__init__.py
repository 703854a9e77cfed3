"""The worksheet that a code system's rules edit."""
