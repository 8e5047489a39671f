from exactmdl.complexity.regression.design import Design


def test_the_rows_for_full_rank():
    design = Design(
        [[0] * 6, [1] * 6, [2, 2, 2, 5, 5, 5], [1, 2, 3, 4, 5, 9]], [1] * 4, [4] * 4, True
    )
    models = (1,), (1, 2), (1, 3), (2, 3), (1, 2, 3)
    assert list(map(design.rows_for_full_rank, models)) == [1, 4, 2, 2, 4]
