"""Teaching with a trace: questions, answers, the usual mistakes, exercises and worksheets."""
