name       = "prod"
kubernetes = "1.32"
nodes      = "1.29"
kafka      = "3.6.0"
