#[test_only]
/// The parts of our subset of Aptos's framework that no reference solution uses.
module bridge::subset {
    use std::error;
    use std::option;
    use aptos_std::math64;
    use aptos_std::simple_map;

    #[test]
    fun vectors() {
        let v = vector[1, 2, 3];
        v.insert(1, 9);
        v.insert(4, 7);
        assert!(v == vector[1, 9, 2, 3, 7]);
        assert!(v.remove(0) == 1 && v.remove(3) == 7 && v.remove_value(&2) == vector[2] && v == vector[9, 3]);
        v.for_each_mut(|e| *e += 1);
        v.enumerate_ref(|i, e| assert!(*e == v[i]));
        assert!(v.map(|e| e * 2) == vector[20, 8]);
        assert!(v.fold(0, |sum, e| sum * 100 + e) == 1004);
        assert!(v.any(|e| *e == 4));
        assert!(!v.all(|e| *e == 4));
        let (found, i) = v.find(|e| *e < 5);
        assert!(found && i == 1);
    }

    #[test]
    fun options_and_maps() {
        let o = option::none<u64>();
        o.fill(1);
        *o.borrow_mut() += 1;
        assert!(o.destroy_some() == 2);
        let m = simple_map::create<u64, u64>();
        for (i in 0..3) m.add(i, i * 10);
        m.remove(&0);
        *m.borrow_mut(&1) += 1;
        assert!(m.length() == 2 && m.keys() == vector[2, 1] && m.values() == vector[20, 11]);
    }

    #[test]
    fun numbers() {
        assert!(math64::ceil_div(0, 3) == 0);
        assert!(math64::ceil_div(0xFFFF_FFFF_FFFF_FFFF, 2) == 1 << 63);
        assert!(math64::max(1, 2) == 2 && error::permission_denied(1) == 0x50001);
    }
}
