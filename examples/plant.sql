INSERT INTO sites (code, name, customer, boiler) VALUES
  ('LDS-1', 'Acme Laundry, Leeds', 'C-1', 9007199254740993),
  ('YRK-2', 'Minster Bakery, York', 'C-2', 7);

INSERT INTO parts (sku, name, unit) VALUES
  ('0042', 'Burner nozzle', 'piece'),
  ('0107', 'Flue gasket', 'piece'),
  ('0311', 'Copper pipe', 'metre');

INSERT INTO work_orders (number, task, site, fault, part, hours, rate, version) VALUES
  (1001, 'Yearly service', 'LDS-1', NULL, '0107', 2, 64.5, 1),
  (1002, 'Replace the burner nozzle', 'LDS-1', 'E07', '0042', 1.5, 64.5, 1),
  (1003, 'Check the flow sensor', 'YRK-2', NULL, NULL, 0.75, 64.5, 1);
