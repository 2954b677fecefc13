// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract Collection is ERC721 {
    constructor(string memory name_, uint256[] memory ids, address[] memory holders) ERC721(name_, "NFT") {
        for (uint256 i; i < ids.length; i++) {
            _mint(holders[i], ids[i]);
        }
    }
}
