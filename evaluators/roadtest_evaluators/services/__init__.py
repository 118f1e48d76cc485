"""What rules and the judge know of a workplace's services, in either edition."""
