/* global Packed */
"use strict";

Packed.start();
