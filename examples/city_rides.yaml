title: Rides by city
statement: |
  `rides` is a DataFrame with a `city` and a distance in `km` for each ride. Some distances are missing.
  Return a DataFrame whose index is each city that appears, in any order, with two columns: `rides`, the
  number of its rides, and `mean_km`, the mean of its known distances, or NaN if it has none.
reference: city_rides.py
function: by_city
requires: [pandas]
inputs:
  rides:
    type: table
    rows: {min: 1, max: 40}
    columns:
      city: {type: choice, options: [Lyon, Oslo, Pune]}
      km: {type: float, min: 0, max: 50, missing: true}
order: any
cases:
  - name: example
    args:
      rides: {city: [Oslo, Lyon, Oslo, Oslo], km: [2, 5, null, 4]}
    answer: {rides: {Lyon: 1, Oslo: 3}, mean_km: {Lyon: 5, Oslo: 3}}
mistakes:
  - function: counts_known_distances
    hint: A ride whose distance is missing is still a ride.
