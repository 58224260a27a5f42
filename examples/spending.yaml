title: Mean spending
statement: |
  Each purchase is a dict with a `shop` and a price in `cents`. Return a dict from each shop that
  appears to the mean price of its purchases, in dollars.
reference: spending.py
function: mean_spending
inputs:
  purchases:
    type: list
    of:
      type: record
      fields:
        shop: {type: choice, options: [bakery, books, garage]}
        cents: {type: int, min: 0, max: 20000}
cases:
  - name: example
    args:
      purchases: [{shop: books, cents: 900}, {shop: bakery, cents: 250}, {shop: books, cents: 1200}]
    answer: {books: 10.5, bakery: 2.5}
