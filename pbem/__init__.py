"""The service: it seals orders, runs the rules, keeps the record and tells the players."""
