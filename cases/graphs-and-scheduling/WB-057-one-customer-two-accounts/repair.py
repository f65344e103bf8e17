def primary(merged_into, account):
    """Follow earlier merges to the account that is still in use."""
    while merged_into[account] != account:
        merged_into[account] = merged_into[merged_into[account]]  # a shorter way for next time
        account = merged_into[account]
    return account


def solve(accounts, links):
    merged_into = {account: account for account in accounts}
    for link in links:
        older, newer = sorted(primary(merged_into, account) for account in link)
        merged_into[newer] = older
    return {account: primary(merged_into, account) for account in accounts}
