"""The book: the one object that an application talks to."""

from datetime import date

from billing import charges, postings, reports
from billing.bankfile import read_payments
from billing.catalog import Catalog
from billing.coupons import Redemption
from billing.customers import Customer
from billing.errors import Conflict, NotFound
from billing.invoices import Invoice, Line, draw_up
from billing.journal import Account, Journal
from billing.payments import Cashier, Payment
from billing.statements import Statement, prepare_statement
from billing.subscriptions import Subscription
from billing.tax import TaxTable
from billing.usage import UsageLog


class Book:
    def __init__(self, catalog: Catalog, taxes: TaxTable) -> None:
        self.catalog = catalog
        self.taxes = taxes
        self.journal = Journal()
        self._cashier = Cashier(self.journal)
        self._usage = UsageLog()
        self._customers: dict[str, Customer] = {}
        self._subscriptions: dict[str, Subscription] = {}
        self._invoices: list[Invoice] = []

    def add_customer(self, customer: str, region: str, terms: int = 14) -> None:
        if customer in self._customers:
            raise Conflict(f"there is already a customer {customer}")
        self._customers[customer] = Customer(customer, region, terms)

    # Subscriptions

    def subscribe(
        self, customer: str, plan: str, on: date, seats: int = 1, coupon: str | None = None
    ) -> str:
        """Start a subscription, invoice its first period and return its id."""
        subscription = Subscription(
            id=f"SUB-{len(self._subscriptions) + 1:04d}",
            customer=customer,
            plan=self.catalog.plan(plan),
            seats=seats,
            started=on,
            redemptions=(Redemption(self.catalog.coupon(coupon), 0),) if coupon else (),
        )
        self._issue(subscription, on, charges.for_start(subscription))
        return subscription.id

    def redeem(self, subscription: str, coupon: str) -> None:
        before = self._subscription(subscription)
        self._subscriptions[subscription] = before.redeem(self.catalog.coupon(coupon))

    def change(
        self, subscription: str, on: date, plan: str | None = None, seats: int | None = None
    ) -> Invoice:
        before = self._subscription(subscription)
        after = before.change(
            before.plan if plan is None else self.catalog.plan(plan),
            before.seats if seats is None else seats,
            on,
        )
        return self._issue(after, on, charges.for_change(before, after, on))

    def cancel(self, subscription: str, on: date) -> Invoice | None:
        after = self._subscription(subscription).cancel(on)
        if lines := charges.for_cancellation(after, on, self._usage):
            return self._issue(after, on, lines)
        self._subscriptions[subscription] = after
        return None

    def run(self, on: date) -> list[Invoice]:
        """Renew every subscription that is due, as many times as it is behind."""
        issued = []
        for subscription in list(self._subscriptions.values()):
            while subscription.is_due(on):
                renewed = subscription.renew()
                lines = charges.for_renewal(subscription, renewed, self._usage)
                issued.append(self._issue(renewed, renewed.period.start, lines))
                subscription = renewed
        return issued

    # Usage

    def record_usage(self, subscription: str, quantity: int, on: date) -> None:
        current = self._subscription(subscription)
        current.require_active()
        if on < current.period.start:
            raise Conflict(f"{subscription} takes no usage from before {current.period.start}")
        self._usage.record(subscription, quantity, on)

    def usage(self, subscription: str, first: date, last: date) -> int:
        return self._usage.total(self._subscription(subscription).id, first, last)

    # Money

    def pay(self, customer: str, amount: int, on: date, reference: str) -> bool:
        """Record a payment. False means that it had been recorded before."""
        return self._receive([Payment(reference, customer, amount, on)]) == 1

    def import_payments(self, text: str) -> int:
        return self._receive(read_payments(text))

    def refund(self, customer: str, amount: int, on: date) -> None:
        self._cashier.refund(self._customer(customer).id, amount, on)

    def write_off(self, customer: str, amount: int, on: date) -> None:
        self._cashier.write_off(self._customer(customer).id, amount, on)

    # Reports

    def invoices(self, customer: str) -> list[Invoice]:
        self._customer(customer)
        return [invoice for invoice in self._invoices if invoice.customer == customer]

    def balance(self, customer: str, on: date | None = None) -> int:
        return self.journal.balance(Account.RECEIVABLE, on, self._customer(customer).id)

    def statement(self, customer: str, first: date, last: date) -> Statement:
        return prepare_statement(self.journal, self._customer(customer).id, first, last)

    def overdue(self, on: date) -> dict[str, int]:
        return reports.overdue(self.journal, self._invoices, on)

    def trial_balance(self, on: date | None = None) -> dict[Account, int]:
        return reports.trial_balance(self.journal, on)

    def recurring_revenue(self) -> int:
        return reports.recurring_revenue(self._subscriptions.values())

    def _issue(self, subscription: Subscription, day: date, lines: list[Line]) -> Invoice:
        """Invoice some lines. The subscription's new state is kept only if that succeeds."""
        customer = self._customer(subscription.customer)
        number = f"INV-{len(self._invoices) + 1:04d}"
        rate = self.taxes.rate(customer.region, day)
        invoice = draw_up(number, customer, subscription.id, day, lines, subscription.coupon, rate)
        self.journal.post(day, customer.id, number, postings.for_invoice(invoice))
        self._invoices.append(invoice)
        self._subscriptions[subscription.id] = subscription
        return invoice

    def _receive(self, payments: list[Payment]) -> int:
        for payment in payments:
            self._customer(payment.customer)
        return self._cashier.receive(payments)

    def _customer(self, customer: str) -> Customer:
        if customer not in self._customers:
            raise NotFound(f"no customer {customer}")
        return self._customers[customer]

    def _subscription(self, subscription: str) -> Subscription:
        if subscription not in self._subscriptions:
            raise NotFound(f"no subscription {subscription}")
        return self._subscriptions[subscription]
