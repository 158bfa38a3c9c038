/* Frameworks' accepts and declines. They need no connection to be checked: offers are rescinded when it breaks, and an
 * answer to those does nothing. */
#pragma once

#include "cluster/master/records.h"

void master_receive_answers(Master *master, FrameworkId framework, const Answers *answers);
