"""The code that runs beside a solution. It imports little, because it starts often."""
