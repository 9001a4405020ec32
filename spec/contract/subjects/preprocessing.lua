return {
  StandardScaler = { {} },
  MinMaxScaler = { { clip = true } },
  MaxAbsScaler = { {} },
}
