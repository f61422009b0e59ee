from pilab.mpi.threads import VARIABLES, one_thread_each


def test_each_library_gets_one_thread_by_default():
    limit = one_thread_each({"OMP_NUM_THREADS": ""})
    assert limit.settings == dict.fromkeys(VARIABLES, "1")
    assert "one BLAS and OpenMP thread" in limit.note


def test_a_number_for_open_mp_is_left_to_rule_every_library():
    limit = one_thread_each({"OMP_NUM_THREADS": "4"})
    assert not limit.settings
    assert "your OMP_NUM_THREADS=4." in limit.note


def test_a_number_for_one_library_leaves_the_others_limited():
    limit = one_thread_each({"MKL_NUM_THREADS": "2"})
    assert set(limit.settings) == set(VARIABLES) - {"MKL_NUM_THREADS"}
    assert "MKL_NUM_THREADS=2, and otherwise one" in limit.note
