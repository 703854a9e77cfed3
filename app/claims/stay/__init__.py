"""Several documents of one stay -> one claim."""
