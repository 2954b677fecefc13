// Calls the strategy once for each record of 34 bytes: the state, the signal and the memo.
// Each reply is 33 bytes: the action, or 255 if the call failed, and the new memo.
// A static call with 1,000 gas cannot even warm a slot or an account, so nothing passes from one path to the next.
{
    mstore(0, shl(224, 0x5ca14cb6)) // act(uint256,uint256,uint256)
    let end := 192
    for { let at := 0 } lt(at, calldatasize()) { at := add(at, 34) } {
        calldatacopy(35, at, 1)
        calldatacopy(67, add(at, 1), 33)
        let worked := staticcall(1000, 0x5151515151515151515151515151515151515151, 0, 100, 128, 64)
        if or(iszero(worked), or(lt(returndatasize(), 64), gt(mload(128), 255))) { mstore(128, 255) }
        mcopy(end, 159, 33)
        end := add(end, 33)
    }
    return(192, sub(end, 192))
}
