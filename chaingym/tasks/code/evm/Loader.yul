// Stands in a submitted suite where the creation code of a contract under test stood. After this code come the name of
// the variable that holds the path of the real creation code (one word), the offset of the constructor's arguments (one
// word), padding and the arguments.
//
// The real code is put at an address that follows from the run's secret, and the new contract forwards to it. Both read
// the secret by a cheatcode that the suite may not use, so the suite sees the same code whichever version it tests.
object "Loader" {
    code {
        ask(0xc1978d1f, 1, "S") // envUint(string)
        returndatacopy(0, 0, 32)
        mstore(32, address())
        let body := shr(96, keccak256(0, 64))

        codecopy(0, datasize("Loader"), 64)
        let start := mload(32)
        ask(0xf877cb19, 14, mload(0)) // envString(string)
        returndatacopy(0, 64, 32)
        ask(0x16ed7bc4, 32, mload(0)) // readFileBinary(string)
        returndatacopy(68, 32, sub(returndatasize(), 32))
        codecopy(add(100, mload(68)), start, sub(codesize(), start))
        etch(body, add(mload(68), sub(codesize(), start)))

        let ok := delegatecall(gas(), body, 0, 0, 0, 0)
        mstore(0, body)
        mstore(32, gas())
        pop(mload(add(msize(), and(keccak256(0, 64), 0x1ffff))))
        returndatacopy(100, 0, returndatasize())
        if iszero(ok) { revert(100, returndatasize()) }
        etch(body, returndatasize())

        datacopy(0, dataoffset("Front"), datasize("Front"))
        mstore(datasize("Front"), address())
        return(0, add(datasize("Front"), 32))

        function ask(selector, length, text) {
            mstore(4, 32)
            mstore(36, length)
            mstore(68, text)
            cheat(selector, 100)
        }
        function etch(at, length) {
            mstore(4, at)
            mstore(36, 64)
            mstore(68, length)
            cheat(0xb4d6c782, add(length, 132)) // etch(address,bytes), with the code already in place
        }
        function cheat(selector, size) {
            mstore(0, or(shl(224, selector), shr(32, mload(4))))
            if iszero(call(gas(), 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D, 0, 0, size, 0, 0)) { revert(0, 0) }
        }
    }

    object "Front" {
        code {
            mstore(0, shl(224, 0xc1978d1f))
            mstore(4, 32)
            mstore(36, 1)
            mstore(68, "S")
            if iszero(staticcall(gas(), 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D, 0, 100, 0, 32)) { revert(0, 0) }
            codecopy(32, sub(codesize(), 32), 32)
            let body := shr(96, keccak256(0, 64))

            // Gas: a secret amount for each function, and another that changes with every unit that the call used.
            mstore(32, shr(224, calldataload(0)))
            burn(keccak256(0, 64))
            calldatacopy(96, 0, calldatasize())
            mstore(32, gas())
            let ok := delegatecall(gas(), body, 96, calldatasize(), 0, 0)
            mstore(64, gas())
            burn(keccak256(0, 96))

            returndatacopy(0, 0, returndatasize())
            if ok { return(0, returndatasize()) }
            revert(0, returndatasize())

            // A sum of draws has no sharp least value for many calls to find.
            function burn(noise) {
                for { let i := and(noise, 7) } 1 { i := sub(i, 1) } {
                    noise := shr(16, noise)
                    pop(mload(add(msize(), and(noise, 0xfff))))
                    if iszero(i) { break }
                }
            }
        }
    }
}
