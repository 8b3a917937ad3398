from studyapp.demos.kit import Demo
from studyapp.demos.transactions import acid_transactions

DEMO = Demo(
    slug="transactions",
    title="Transactions",
    scenes=[acid_transactions.SCENE],
)
