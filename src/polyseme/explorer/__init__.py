"""The local web page. Its views only arrange what the library gives."""
