"""Takes the players' orders, runs the rules, keeps the record and sends the reports."""
