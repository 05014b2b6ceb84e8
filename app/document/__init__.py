"""An answer as blocks of typed cells, and a renderer for each place that shows one."""
