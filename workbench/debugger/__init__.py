"""Recording a run, and questions to the recording."""
