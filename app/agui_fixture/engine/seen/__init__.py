"""What a driven page showed, read beside what the stream said and what the same app shows when all is well."""
