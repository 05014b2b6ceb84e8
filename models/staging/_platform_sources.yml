sources:
  - name: raw
    schema: raw
    tables:
      - {name: platform_catalogue, description: The workspace's catalogues/platforms.csv.}
      - {name: peak_catalogue, description: The workspace's catalogues/peaks.csv.}
