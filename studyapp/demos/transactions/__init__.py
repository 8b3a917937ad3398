from studyapp.demos.kit import Demo
from studyapp.demos.transactions import acid_transactions

DEMO = Demo(
    slug="transactions",
    title="Transactions",
    summary="Crash a bank transfer, or race two of them, on a real database with and without a transaction.",
    scenes=[acid_transactions.SCENE],
)
