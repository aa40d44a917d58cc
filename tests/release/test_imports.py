import grimp
import networkx


def test_no_modules_import_each_other():
    """import-linter cannot say this of the games, whose topic folders use one another."""
    graph = grimp.build_graph("pbem", "games", cache_dir=None)
    imports = networkx.DiGraph({name: graph.find_modules_directly_imported_by(name) for name in graph.modules})
    assert imports.has_edge("pbem.wiring", "pbem.matches.hooks")
    assert [group for group in networkx.strongly_connected_components(imports) if len(group) > 1] == []
