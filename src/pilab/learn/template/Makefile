# Activate the environment that holds pilab first.
.PHONY: help demo lab site

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-6s %s\n", $$1, $$2 }' Makefile

demo: ## Show the whole story in under a minute
	@sh code/demo.sh

lab: ## Open the lessons as notebooks
	@python -c 'import jupyterlab' 2>/dev/null || python -m pip install jupyterlab
	python -m jupyterlab --notebook-dir=. --LabApp.default_url=/lab/tree/notebooks

site: ## Build the lessons as web pages in site/
	pilab site site
