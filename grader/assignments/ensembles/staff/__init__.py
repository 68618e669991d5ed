"""What students must not see: keys, stand-ins and known solutions."""
