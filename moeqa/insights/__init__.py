"""What shoppers ask and customers complain of, as a report for the shop."""
