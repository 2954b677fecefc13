// Calls the strategy once for each path in the calldata.
//
// The calldata has five words: the selector, the gas of a call, and the numbers of observations, actions and memo
// words. A record for each path follows: its observations, in 8 bytes each, and its memo. Each reply has 8 bytes for
// the outcome and 8 for the gas used. Then come the actions, in 8 bytes each, and the memo, or else the revert data.
{
    if eq(caller(), address()) { answer() }

    let recordSize := add(mul(calldataload(64), 8), mul(calldataload(128), 32))
    let replySize := add(16, add(mul(calldataload(96), 8), mul(calldataload(128), 32)))
    let start := add(160, recordSize)
    let end := start
    calldatacopy(0, 0, 160)
    for { let at := 160 } lt(at, calldatasize()) { at := add(at, recordSize) } {
        calldatacopy(160, at, recordSize)
        pop(staticcall(gas(), address(), 0, start, end, replySize))
        end := add(end, replySize)
    }
    return(start, sub(end, start))

    // Makes one call. It ends by reverting, which cools whatever slots and accounts the strategy has warmed.
    // Otherwise their gas costs could carry a message from one path to the next.
    function answer() {
        let strategy := 0x5151515151515151515151515151515151515151
        let actionsSize := mul(calldataload(96), 32)
        let memoSize := mul(calldataload(128), 32)
        let size := add(16, add(div(actionsSize, 4), memoSize))
        let input := add(size, 64)
        let inputSize := encode(input, memoSize)

        if iszero(extcodesize(strategy)) { invalid() } // This warms it, so that the call itself costs 100 gas.
        let before := gas()
        let worked := staticcall(calldataload(32), strategy, input, inputSize, 0, 0)
        mstore(8, shl(192, sub(before, gas())))

        if iszero(worked) {
            returndatacopy(16, 0, min(returndatasize(), sub(size, 16)))
            finish(1, size)
        }
        let returned := returndatasize()
        if or(lt(returned, actionsSize), gt(returned, add(actionsSize, memoSize))) { finish(2, size) }

        returndatacopy(input, 0, actionsSize)
        let to := 16
        for { let from := input } lt(from, add(input, actionsSize)) { from := add(from, 32) } {
            let action := mload(from)
            if xor(action, signextend(7, action)) { finish(3, size) }
            mstore(to, shl(192, action))
            to := add(to, 8)
        }
        returndatacopy(to, actionsSize, sub(returned, actionsSize))
        finish(0, size)
    }

    // Writes the strategy's calldata at `input`.
    function encode(input, memoSize) -> size {
        mstore(input, shl(224, calldataload(0)))
        let to := add(input, 4)
        let memo := sub(calldatasize(), memoSize)
        for { let from := 160 } lt(from, memo) { from := add(from, 8) } {
            mstore(to, sar(192, calldataload(from)))
            to := add(to, 32)
        }
        calldatacopy(to, memo, memoSize)
        size := sub(add(to, memoSize), input)
    }

    function finish(outcome, size) {
        mstore8(7, outcome)
        revert(0, size)
    }

    function min(a, b) -> least {
        least := a
        if lt(b, a) { least := b }
    }
}
