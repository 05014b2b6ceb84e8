from streamlit.testing.v1 import AppTest

from fleetgauge.app.document.blocks import Table, long_table


def test_cells_are_built_for_the_rows_shown_and_the_rest_only_for_a_download():
    built = []

    def lay_out(items):
        built.append(len(items))
        return Table("", ["Node"], [[f"n{item}"] for item in items])

    table = long_table(range(5_000), lay_out)
    assert (built, table.row_count) == ([1_000], 5_000)
    assert table.download().rows[-1] == ["n4999"]


def test_a_page_says_when_the_download_is_cut_too():
    def page():
        from fleetgauge.app.document import as_streamlit
        from fleetgauge.app.document.blocks import Table, long_table

        def lay_out(items):
            return Table("", ["Node"], [[f"n{item}"] for item in items])

        as_streamlit.show([long_table(range(1_500), lay_out, 70_000)])

    (caption,) = AppTest.from_function(page, default_timeout=120).run().caption
    assert caption.value == "The first 1,000 of 70,000 rows. The download has the first 1,500."
