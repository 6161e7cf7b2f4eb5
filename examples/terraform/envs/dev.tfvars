name       = "dev"
kubernetes = "1.34"
nodes      = "1.34"
kafka      = "3.7.x"
