"""`Result`, and all that is worked out from it: tables, reasons, files and pictures."""
