# Activate the environment that holds pilab first.
.PHONY: help demo test lab site

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-6s %s\n", $$1, $$2 }' Makefile

demo: ## Show the whole story in under a minute
	@sh code/demo.sh

test: ## Try this machine: run the doctor, then check our answer to every exercise
	pilab doctor
	pilab check --solutions

lab: ## Open the lessons as notebooks
	pilab lab $(ARGS)

site: ## Build the lessons as web pages in site/
	pilab site site
