"""The generated code of the plugin protocol."""
