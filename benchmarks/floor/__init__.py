"""The same stack doing no game work: a mail is stored, one task runs, and two ready-made mails are sent."""
